<!-- A sphere made of the BSDF whose id is "subject". -->
<scene version="3.0.0">
    <include filename="stage.xml"/>
    <shape type="sphere">
        <transform name="to_world"><rotate x="1" angle="-90"/></transform>
        <ref id="subject"/>
    </shape>
</scene>
