<scene version="3.0.0">
    <include filename="parts/floor.xml"/>
    <include filename="parts/lights.xml"/>
    <include filename="parts/chart.xml"/>
    <integrator type="path"/>
    <sensor type="thinlens">
        <string name="focal_length" value="70mm"/>
        <float name="aperture_radius" value="0.5"/>
        <float name="focus_distance" value="3.8"/>
        <transform name="to_world"><lookat origin="1, 2, 4.5" target="0, -0.1, 0" up="0, 1, 0"/></transform>
        <include filename="parts/film.xml"/>
    </sensor>
    <shape type="cube">
        <transform name="to_world"><scale value="0.6"/><rotate y="1" angle="30"/><translate x="0.3" y="-0.3"/></transform>
        <ref id="chart"/>
    </shape>
</scene>
