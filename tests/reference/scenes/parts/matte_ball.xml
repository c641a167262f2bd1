<scene version="3.0.0">
    <include filename="camera.xml"/>
    <include filename="floor.xml"/>
    <shape type="sphere"><point name="center" value="0, -0.3, 0"/><float name="radius" value="0.7"/></shape>
</scene>
