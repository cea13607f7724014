"""A small model with a file of every format."""

import pdpsim

FILES = {
    "m.net": """definitions:
nunits 5
ninputs 2
noutputs 1
lrate 0.25
end
constraints:
a -0.5 negative
b random linked
end
network:
% 2 2 0 2
ra
bb
%r 4 1 2 2
end
biases:
..rAr
end
""",
    "m.pat": "café 0.5 0 0\nnaïve -0.25 -2 1\np10 + . 1\np11 1 -2 -\n",
    "m.wts": "0.5\n-0.25\n1.5\n1.5\n-2\n3\n0\n0\n0.125\n-0.5\n1e-3\n",
    "m.loo": "2 2\n0 1\n. 4\n",
    "m.tem": """define: layout
epoch $   café $

$      $
end
epoch variable 1 $ 0 epochno 4 1
tss floatvar 1 $ n tss 7 1
act look 1 $ n activation 4 100 4 m.loo
w matrix 1 $ 3 weight h 5 -10.0 2 3 0 4
names vector 0 12 0 uname h 6 1 0 5
""",
    "m.str": """# The start-up file.
get network m.net
get patterns m.pat
get weights m.wts
get unames é b h1 h2 out end
set param momentum 0.5
set weight h1 b -1.5
set dlevel 1
""",
    "m.csv": 'name,length,width,kind,held out\nZoë,5.1,-1,1,0\n"Bob, Jr",0.25,3,0,0\nEve,7,2,1,1\n',
}


def write_samples(folder, encode=str.encode):
    for name, text in FILES.items():
        (folder / name).write_bytes(encode(text))


def fingerprint(sim):
    """Everything that the files decide."""
    network, patterns = sim.network, sim.patterns
    arrays = network.status, patterns.inputs, patterns.targets, patterns.held_out, sim.run.weights
    texts = network.labels, network.constraints, patterns.names, sim.screen_text()
    return [array.tolist() for array in arrays], texts, dict(sim.run.settings)


def opened(folder, encode=str.encode):
    write_samples(folder, encode)
    return pdpsim.open(folder / "m.str")
