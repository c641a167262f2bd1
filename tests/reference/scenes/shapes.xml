<scene version="3.0.0">
    <include filename="parts/stage.xml"/>
    <include filename="parts/chart.xml"/>
    <shape type="disk">
        <transform name="to_world"><scale value="0.5"/><translate x="-0.6" y="0.6"/></transform>
        <ref id="chart"/>
    </shape>
    <shape type="cube">
        <transform name="to_world"><scale value="0.35"/><rotate y="1" angle="50"/><translate x="0.6" y="0.6"/></transform>
        <ref id="chart"/>
    </shape>
    <shape type="sphere">
        <transform name="to_world"><scale value="0.5"/><rotate y="1" angle="70"/><translate x="-0.6" y="-0.5"/></transform>
        <ref id="chart"/>
    </shape>
    <shape type="cylinder">
        <float name="radius" value="0.3"/>
        <point name="p0" value="0.3, -0.8, 0.5"/>
        <point name="p1" value="0.9, -0.2, -0.3"/>
        <ref id="chart"/>
    </shape>
</scene>
