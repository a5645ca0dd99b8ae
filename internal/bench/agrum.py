"""Prints pyAgrum's median time for every posterior of the network on standard input, on one thread."""
import json
import resource
import statistics
import sys
import time

import pyagrum as gum

resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
given = json.load(sys.stdin)
network = gum.BayesNet()
for variable, states in enumerate(given["States"]):
    network.add(f"v{variable}[{states}]")
for variable, parents in enumerate(given["Parents"]):
    for parent in parents[::-1]:
        network.addArc(parent, variable)
    network.cpt(variable).fillWith(given["Tables"][variable])

times = []
while len(times) < 21 and sum(times) < 3:
    start = time.perf_counter()
    engine = gum.LazyPropagation(network)
    engine.setNumberOfThreads(1)
    engine.setEvidence(dict(given["Evidence"] or []))
    engine.makeInference()
    for variable in network.nodes():
        engine.posterior(variable)
    times.append(time.perf_counter() - start)
print(f"{statistics.median(times):.9f}s")
