<scene version="3.0.0">
    <default name="integrator" value="volpath"/>
    <include filename="parts/stage.xml"/>
    <shape type="sphere">
        <bsdf type="dielectric"/>
        <medium type="homogeneous" name="interior">
            <float name="sigma_t" value="1.5"/>
            <rgb name="albedo" value="0.5, 0.8, 0.9"/>
        </medium>
    </shape>
</scene>
