<scene version="3.0.0">
    <include filename="camera.xml"/>
    <include filename="floor.xml"/>
    <include filename="lights.xml"/>
</scene>
