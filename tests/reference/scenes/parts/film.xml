<film version="3.0.0" type="hdrfilm">
    <integer name="width" value="32"/>
    <integer name="height" value="32"/>
    <rfilter type="box"/>
</film>
