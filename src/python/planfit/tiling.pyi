# Written by write_stubs.py.
from typing import Literal

from pandas import DataFrame

from ._arguments import Given, Inputs, Named
from ._result import Result

def generate(*, puzzles:int=..., restricted:int|None=..., type:Given|None=..., stop_prob:Given=..., out:Given|None=...,
        seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Make random puzzles of the paper's five types"""

def count(*, puzzles:Inputs, out:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Count the paths and the solutions of your own puzzles"""

def train(*, episodes:int=..., type:Literal['single','multi','extra','multi-restricted','extra-restricted']=...,
        puzzles:int=..., validation:int=..., stop_prob:Given=..., out:Given|None=..., seed:int=...,
        threads:int|None=..., quiet:bool=...)->Result:
    """Teach a network the value of a placement, by deep Q-learning on generated puzzles"""

def simulate(*, puzzles:Inputs, log:bool=..., agent:Given|None=..., weights:Inputs|None=..., width:int=...,
        runs:int=..., lapse:Given|None=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Let agents attempt puzzles"""

def compare(log:Inputs, *, puzzles:Inputs, participant:Given|None=..., exclude:Given|None=..., agent:Given|None=...,
        weights:Inputs|None=..., width:int=..., runs:int=..., lapse:Given|None=..., out:Given|None=..., seed:int=...,
        threads:int|None=..., quiet:bool=...)->Result:
    """Set people beside the agents: do they find the same puzzles hard?"""

def fit(log:Inputs, *, puzzles:Inputs, participant:Given|None=..., exclude:Given|None=..., agent:Given|None=...,
        weights:Inputs|None=..., width:int=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Fit each agent's lapse rate to people's placements"""
