rure_add_layer(Simulation USES Program)
