<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="mask" id="subject">
        <texture type="bitmap" name="opacity"><string name="filename" value="parts/colours.png"/></texture>
        <bsdf type="twosided">
            <bsdf type="diffuse"><rgb name="reflectance" value="0.8, 0.3, 0.1"/></bsdf>
        </bsdf>
    </bsdf>
</scene>
