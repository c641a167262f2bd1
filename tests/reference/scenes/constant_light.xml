<scene version="3.0.0">
    <include filename="parts/matte_ball.xml"/>
    <emitter type="constant"><spectrum name="radiance" value="0.8"/></emitter>
</scene>
