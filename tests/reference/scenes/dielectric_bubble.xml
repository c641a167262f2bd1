<scene version="3.0.0">
    <include filename="parts/ball.xml"/>
    <bsdf type="dielectric" id="subject">
        <string name="int_ior" value="air"/>
        <string name="ext_ior" value="water"/>
    </bsdf>
</scene>
