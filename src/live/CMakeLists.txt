tintype_add_layer(live PUBLIC tintype_session)
