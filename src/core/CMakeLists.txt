tintype_add_layer(core PUBLIC fmt::fmt glm::glm)
