<scene version="3.0.0">
    <default name="integrator" value="path"/>
    <default name="max_depth" value="-1"/>
    <integrator type="$integrator"><integer name="max_depth" value="$max_depth"/></integrator>
    <sensor type="perspective">
        <float name="fov" value="32"/>
        <transform name="to_world"><lookat origin="1, 2, 4.5" target="0, -0.1, 0" up="0, 1, 0"/></transform>
        <include filename="film.xml"/>
    </sensor>
</scene>
