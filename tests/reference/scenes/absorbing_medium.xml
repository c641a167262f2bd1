<scene version="3.0.0">
    <default name="integrator" value="volpath"/>
    <include filename="parts/stage.xml"/>
    <shape type="sphere">
        <bsdf type="null"/>
        <medium type="homogeneous" name="interior">
            <rgb name="sigma_t" value="0.3, 0.6, 1"/>
            <float name="albedo" value="0"/>
        </medium>
    </shape>
</scene>
