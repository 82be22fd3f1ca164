rure_add_layer(Analysis PCH support USES Simulation Solver)
