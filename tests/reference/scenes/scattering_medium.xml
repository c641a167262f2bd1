<scene version="3.0.0">
    <default name="integrator" value="volpath"/>
    <include filename="parts/stage.xml"/>
    <shape type="sphere">
        <bsdf type="null"/>
        <medium type="homogeneous" name="interior">
            <rgb name="sigma_t" value="0.8, 0.9, 1"/>
            <rgb name="albedo" value="0.95, 0.8, 0.5"/>
            <float name="scale" value="2"/>
            <phase type="hg"><float name="g" value="0.6"/></phase>
        </medium>
    </shape>
</scene>
