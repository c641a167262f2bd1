<scene version="3.0.0">
    <default name="integrator" value="volpath"/>
    <include filename="parts/stage.xml"/>
    <medium type="homogeneous" id="haze">
        <float name="sigma_t" value="0.6"/>
        <rgb name="albedo" value="0.9, 0.9, 0.5"/>
        <phase type="hg"><float name="g" value="-0.3"/></phase>
    </medium>
    <shape type="sphere">
        <bsdf type="null"/>
        <ref name="interior" id="haze"/>
    </shape>
    <shape type="cube">
        <transform name="to_world"><scale value="0.45"/><rotate y="1" angle="30"/><translate x="0" y="0"/></transform>
        <bsdf type="dielectric"><string name="int_ior" value="water"/></bsdf>
        <medium type="homogeneous" name="interior">
            <float name="sigma_t" value="2"/>
            <rgb name="albedo" value="0.9, 0.3, 0.3"/>
        </medium>
        <ref name="exterior" id="haze"/>
    </shape>
</scene>
