<!-- Large and dim, so that no path is both rare and bright and a pixel's mean is close to normally distributed. -->
<scene version="3.0.0">
    <emitter type="constant"><rgb name="radiance" value="0.3, 0.4, 0.5"/></emitter>
    <shape type="rectangle">
        <transform name="to_world"><scale value="1.8"/><lookat origin="-3, 3.5, 1" target="0, 0, 0" up="0, 1, 0"/></transform>
        <emitter type="area"><rgb name="radiance" value="4, 3.5, 3"/></emitter>
    </shape>
</scene>
