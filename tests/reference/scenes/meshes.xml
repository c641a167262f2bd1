<scene version="3.0.0">
    <include filename="parts/stage.xml"/>
    <include filename="parts/chart.xml"/>
    <shape type="obj">
        <string name="filename" value="parts/gem.obj"/>
        <transform name="to_world"><scale value="0.5"/><rotate y="1" angle="20"/><translate x="-0.6" y="0.6"/></transform>
        <ref id="chart"/>
    </shape>
    <shape type="ply">
        <string name="filename" value="parts/gem.ply"/>
        <transform name="to_world"><scale value="0.6, 0.3, 0.4"/><rotate y="1" angle="20"/><translate x="0.6" y="0.6"/></transform>
    </shape>
    <shape type="serialized">
        <string name="filename" value="parts/gem.serialized"/>
        <transform name="to_world"><scale value="0.5"/><rotate y="1" angle="20"/><translate x="-0.6" y="-0.5"/></transform>
        <integer name="shape_index" value="1"/>
        <ref id="chart"/>
    </shape>
    <shape type="ply">
        <string name="filename" value="parts/gem.ply"/>
        <boolean name="face_normals" value="true"/>
        <transform name="to_world"><scale value="0.5"/><rotate y="1" angle="20"/><translate x="0.6" y="-0.5"/></transform>
        <bsdf type="diffuse">
            <texture type="mesh_attribute" name="reflectance"><string name="name" value="vertex_color"/></texture>
        </bsdf>
    </shape>
</scene>
