<scene version="3.0.0">
    <include filename="parts/stage.xml"/>
    <include filename="parts/chart.xml"/>
    <shape type="shapegroup" id="pair">
        <shape type="cube">
            <transform name="to_world"><scale value="0.3"/><rotate y="1" angle="30"/><translate x="-0.5" y="0"/></transform>
            <ref id="chart"/>
        </shape>
        <shape type="sphere">
            <transform name="to_world"><scale value="0.4"/><translate x="0.5" y="0"/></transform>
            <bsdf type="conductor"/>
        </shape>
    </shape>
    <shape type="instance">
        <transform name="to_world"><scale value="1"/><translate x="0" y="0.6"/></transform>
        <ref id="pair"/>
    </shape>
    <shape type="instance">
        <transform name="to_world"><scale value="-1.2, 0.8, 1"/><rotate y="1" angle="-20"/><translate x="0" y="-0.5"/></transform>
        <ref id="pair"/>
    </shape>
</scene>
