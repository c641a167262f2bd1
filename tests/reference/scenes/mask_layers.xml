<scene version="3.0.0">
    <include filename="parts/stage.xml"/>
    <shape type="obj">
        <string name="filename" value="parts/slabs.obj"/>
        <bsdf type="mask">
            <bsdf type="twosided"><bsdf type="diffuse"><rgb name="reflectance" value="0.8, 0.3, 0.1"/></bsdf></bsdf>
        </bsdf>
    </shape>
</scene>
