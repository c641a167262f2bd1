<scene version="3.0.0">
    <include filename="parts/floor.xml"/>
    <include filename="parts/lights.xml"/>
    <include filename="parts/chart.xml"/>
    <integrator type="volpath"/>
    <medium type="homogeneous" id="fog">
        <float name="sigma_t" value="0.3"/>
        <rgb name="albedo" value="0.6, 0.7, 0.8"/>
    </medium>
    <sensor type="perspective">
        <float name="fov" value="32"/>
        <transform name="to_world"><lookat origin="1, 2, 4.5" target="0, -0.1, 0" up="0, 1, 0"/></transform>
        <include filename="parts/film.xml"/>
        <ref id="fog"/>
    </sensor>
    <shape type="sphere">
        <float name="radius" value="2"/>
        <point name="center" value="1, 2, 4.5"/>
        <bsdf type="null"/>
        <ref name="interior" id="fog"/>
    </shape>
    <shape type="cube">
        <transform name="to_world"><scale value="0.6"/><rotate y="1" angle="30"/><translate x="0.3" y="-0.3"/></transform>
        <ref id="chart"/>
    </shape>
</scene>
