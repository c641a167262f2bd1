<!-- A surface that shows which way u and v run. -->
<bsdf version="3.0.0" type="diffuse" id="chart">
    <texture name="reflectance" type="bitmap"><string name="filename" value="parts/colours.png"/></texture>
</bsdf>
