# Written by write_stubs.py.
from typing import Literal

from pandas import DataFrame

from ._arguments import Given, Inputs, Named
from ._result import Result

def fit(trials:Inputs, *, participant:Given|None=..., exclude:Given|None=..., k:int|None=..., skip_invalid:bool=...,
        time_unit:Literal['ms','s']|None=..., move_from:Literal['left','right']|None=...,
        column_six:Literal['participant','fold']|None=..., keep_practice:bool=...,
        participant_from:Literal['folder','file']|None=..., columns:Named|None=..., board_size:Given|None=...,
        count_from:Given|None=..., model:Given=..., by:Given|None=...,
        effort:Literal['quick','standard','thorough']=..., prior:Literal['none','weak','population']=...,
        set:Named|None=..., bound:Named|None=..., optimizer:Literal['posterior','scoring','mcs']|None=...,
        emulator:Inputs|None=..., preset:Literal['paper']|None=..., start:Named|None=..., evaluations:int|None=...,
        out:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Fit a model to each participant's moves"""

def crossval(trials:Inputs, *, participant:Given|None=..., exclude:Given|None=..., k:int|None=...,
        skip_invalid:bool=..., time_unit:Literal['ms','s']|None=..., move_from:Literal['left','right']|None=...,
        column_six:Literal['participant','fold']|None=..., keep_practice:bool=...,
        participant_from:Literal['folder','file']|None=..., columns:Named|None=..., board_size:Given|None=...,
        count_from:Given|None=..., model:Given=..., reference:Given|None=..., folds:int|None=..., habits:bool=...,
        by:Given|None=..., effort:Literal['quick','standard','thorough']=...,
        prior:Literal['none','weak','population']=..., set:Named|None=..., bound:Named|None=...,
        optimizer:Literal['posterior','scoring','mcs']|None=..., emulator:Inputs|None=...,
        preset:Literal['paper']|None=..., start:Named|None=..., evaluations:int|None=..., out:Given|None=...,
        seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Fit without each fold in turn, and score the moves that were held out"""

def models(models:Given|None=..., *, example:bool=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """List the models, or show the parameters of some"""

def ceiling(trials:Inputs, *, participant:Given|None=..., exclude:Given|None=..., k:int|None=..., skip_invalid:bool=...,
        time_unit:Literal['ms','s']|None=..., move_from:Literal['left','right']|None=...,
        column_six:Literal['participant','fold']|None=..., keep_practice:bool=...,
        participant_from:Literal['folder','file']|None=..., columns:Named|None=..., board_size:Given|None=...,
        count_from:Given|None=..., params:Inputs, model:Given|None=..., emulator:Inputs|None=..., epochs:int=...,
        out:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Estimate how well moves can be predicted at all, and see what a model misses"""

def loglik(trials:Inputs, *, participant:Given|None=..., exclude:Given|None=..., k:int|None=..., skip_invalid:bool=...,
        time_unit:Literal['ms','s']|None=..., move_from:Literal['left','right']|None=...,
        column_six:Literal['participant','fold']|None=..., keep_practice:bool=...,
        participant_from:Literal['folder','file']|None=..., columns:Named|None=..., board_size:Given|None=...,
        count_from:Given|None=..., params:Inputs|None=..., model:Given|None=..., set:Named|None=..., average:bool=...,
        repeats:int=..., out:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Score moves under given parameters"""

def simulate(trials:Inputs, *, rt_margin:int=..., values_for:Literal['mover','x']|None=..., solve:bool=...,
        participant:Given|None=..., exclude:Given|None=..., k:int|None=..., skip_invalid:bool=...,
        time_unit:Literal['ms','s']|None=..., move_from:Literal['left','right']|None=...,
        column_six:Literal['participant','fold']|None=..., keep_practice:bool=...,
        participant_from:Literal['folder','file']|None=..., columns:Named|None=..., board_size:Given|None=...,
        count_from:Given|None=..., params:Inputs|None=..., model:Given|None=..., set:Named|None=..., samples:int=...,
        stable_stop:int|None=..., average:bool=..., visits:bool=..., fixations:Inputs|None=..., gaze_blur:Given=...,
        gaze_depths:int=..., out:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Predict moves, response times, choices, ratings and fixations from given parameters"""

def stats(trials:Inputs, *, by:Given|None=..., participant:Given|None=..., exclude:Given|None=..., k:int|None=...,
        skip_invalid:bool=..., time_unit:Literal['ms','s']|None=..., move_from:Literal['left','right']|None=...,
        column_six:Literal['participant','fold']|None=..., keep_practice:bool=...,
        participant_from:Literal['folder','file']|None=..., columns:Named|None=..., board_size:Given|None=...,
        count_from:Given|None=..., model:Given|None=..., set:Named|None=..., samples:int=..., stable_stop:int|None=...,
        average:bool=..., against:Inputs|None=..., against_model:Given|None=..., against_set:Named|None=...,
        out:Given|None=..., params:Inputs|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Compare human, model and random moves by nine summary statistics"""

def selfplay(trials:Inputs|None=..., *, round_robin:bool=..., pair:Given|None=..., games:int|None=...,
        max_moves:int|None=..., board:Given=..., params:Inputs|None=..., model:Given|None=..., set:Named|None=...,
        participant:Given|None=..., exclude:Given|None=..., k:int|None=..., skip_invalid:bool=...,
        time_unit:Literal['ms','s']|None=..., move_from:Literal['left','right']|None=...,
        column_six:Literal['participant','fold']|None=..., keep_practice:bool=...,
        participant_from:Literal['folder','file']|None=..., columns:Named|None=..., board_size:Given|None=...,
        count_from:Given|None=..., out:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Let fitted players play games, and write them as a trial log"""

def metrics(*, probes:Inputs|None=..., board:Given=..., k:int|None=..., nodes:int=...,
        effort:Literal['quick','standard','thorough']=..., params:Inputs|None=..., model:Given|None=...,
        set:Named|None=..., out:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Derive planning depth, heuristic quality and other metrics from parameters"""

def recover(trials:Inputs, *, participant:Given|None=..., exclude:Given|None=..., k:int|None=..., skip_invalid:bool=...,
        time_unit:Literal['ms','s']|None=..., move_from:Literal['left','right']|None=...,
        column_six:Literal['participant','fold']|None=..., keep_practice:bool=...,
        participant_from:Literal['folder','file']|None=..., columns:Named|None=..., board_size:Given|None=...,
        count_from:Given|None=..., people:int=..., moves:int|None=..., range:Named|None=..., from_prior:bool=...,
        model:Given=..., effort:Literal['quick','standard','thorough']=...,
        prior:Literal['none','weak','population']=..., set:Named|None=..., bound:Named|None=...,
        optimizer:Literal['posterior','scoring','mcs']|None=..., emulator:Inputs|None=...,
        preset:Literal['paper']|None=..., start:Named|None=..., evaluations:int|None=..., out:Given|None=...,
        seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Test whether fits find known parameters, on the positions of a log"""

def design(trials:Inputs|None=..., *, positions:int=..., target:Given|None=..., model:Given=..., choices:bool=...,
        candidates:int=..., people:int=..., board:Given=..., emulator:Inputs|None=..., participant:Given|None=...,
        exclude:Given|None=..., k:int|None=..., skip_invalid:bool=..., time_unit:Literal['ms','s']|None=...,
        move_from:Literal['left','right']|None=..., column_six:Literal['participant','fold']|None=...,
        keep_practice:bool=..., participant_from:Literal['folder','file']|None=..., columns:Named|None=...,
        board_size:Given|None=..., count_from:Given|None=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Choose the positions that tell most about planning depth, a parameter or the model"""

def emulate(*, model:Given=..., board:Given=..., k:int=..., positions:int=..., searches:int=..., epochs:int=...,
        width:int=..., out:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Train an emulator, so that `fit` can sample the posterior of another model or board"""

def convert(trials:Inputs, *, to:Literal['trials','lab','params','params-10','params-58','actions']|None=...,
        key:Named|None=..., model:Given|None=..., blocks:int|None=..., halves:bool=..., participant:Given|None=...,
        exclude:Given|None=..., k:int|None=..., skip_invalid:bool=..., time_unit:Literal['ms','s']|None=...,
        move_from:Literal['left','right']|None=..., column_six:Literal['participant','fold']|None=...,
        keep_practice:bool=..., participant_from:Literal['folder','file']|None=..., columns:Named|None=...,
        board_size:Given|None=..., count_from:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->DataFrame:
    """Rewrite trials or parameters in planfit's layout or the lab's, to standard output"""

def check(trials:Inputs, *, participant:Given|None=..., exclude:Given|None=..., k:int|None=..., skip_invalid:bool=...,
        time_unit:Literal['ms','s']|None=..., move_from:Literal['left','right']|None=...,
        column_six:Literal['participant','fold']|None=..., keep_practice:bool=...,
        participant_from:Literal['folder','file']|None=..., columns:Named|None=..., board_size:Given|None=...,
        count_from:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """List every problem in a trial log, and summarise its people, moves and folds"""

def solve(trials:Inputs|None=..., *, played_only:bool=..., nodes:int=..., memory:Given=...,
        count_positions:Given|None=..., samples:int=..., participant:Given|None=..., exclude:Given|None=...,
        k:int|None=..., skip_invalid:bool=..., time_unit:Literal['ms','s']|None=...,
        move_from:Literal['left','right']|None=..., column_six:Literal['participant','fold']|None=...,
        keep_practice:bool=..., participant_from:Literal['folder','file']|None=..., columns:Named|None=...,
        board_size:Given|None=..., count_from:Given|None=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Prove the game-theoretic value of each position and move, and count blunders."""

def elo(trials:Inputs|None=..., *, results:Inputs|None=..., by:Given=..., steady:Given|None=...,
        prior_sd:Given|None=..., infer_losses:bool=..., participant:Given|None=..., exclude:Given|None=...,
        k:int|None=..., skip_invalid:bool=..., time_unit:Literal['ms','s']|None=...,
        move_from:Literal['left','right']|None=..., column_six:Literal['participant','fold']|None=...,
        keep_practice:bool=..., participant_from:Literal['folder','file']|None=..., columns:Named|None=...,
        board_size:Given|None=..., count_from:Given|None=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Rate playing strength from whole games or a table of results"""

def effects(trials:Inputs, *, formula:Given|None=..., differs_by:Given|None=..., covariates:Inputs|None=...,
        versus:Given|None=..., model:Given=..., effort:Literal['quick','standard','thorough']=..., set:Named|None=...,
        bound:Named|None=..., emulator:Inputs|None=..., participant:Given|None=..., exclude:Given|None=...,
        k:int|None=..., skip_invalid:bool=..., time_unit:Literal['ms','s']|None=...,
        move_from:Literal['left','right']|None=..., column_six:Literal['participant','fold']|None=...,
        keep_practice:bool=..., participant_from:Literal['folder','file']|None=..., columns:Named|None=...,
        board_size:Given|None=..., count_from:Given|None=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Test whether planning differs with a condition, practice, age or the like"""

def power(*, change:Named=..., between:bool=..., people:Given=..., moves:Given=..., params:Inputs|None=...,
        positions:Given|None=..., test:Given|None=..., simulate:int|None=..., keep_moves:bool=..., model:Given|None=...,
        emulator:Inputs|None=..., out:Given|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Find how many people and moves a study needs"""

def trend(inputs:Inputs, *, metric:Given|None=..., against:Given|None=..., categorical:bool=...,
        reference:Given|None=..., random_slopes:bool=..., scale:Literal['raw','fitted','log']=..., by:Given|None=...,
        model:Given|None=..., explain:Given|None=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Test whether metrics change with session or condition"""

def reliability(inputs:Inputs, *, across:Given|None=..., metric:Given|None=..., scale:Literal['raw','fitted','log']=...,
        by:Given|None=..., model:Given|None=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Measure how well estimates agree between runs, halves or sessions"""

def ladder(*, levels:int=..., per_level:int=..., games:int=..., board:Given=..., k:int=..., params:Inputs|None=...,
        model:Given|None=..., set:Named|None=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Make computer opponents of graded strength from fitted players"""

def gaze(trials:Inputs, *, fixations:Inputs, calibration:Inputs, offset:Given|None=..., participant:Given|None=...,
        exclude:Given|None=..., k:int|None=..., skip_invalid:bool=..., time_unit:Literal['ms','s']|None=...,
        move_from:Literal['left','right']|None=..., column_six:Literal['participant','fold']|None=...,
        keep_practice:bool=..., participant_from:Literal['folder','file']|None=..., columns:Named|None=...,
        board_size:Given|None=..., count_from:Given|None=..., out:Given|None=..., seed:int=..., threads:int|None=...,
        quiet:bool=...)->Result:
    """Turn an eye tracker's fixations into squares and trials"""

def explain(board:Given, *, k:int=..., to_move:Literal['x','o']|None=..., last:Given|None=..., samples:int=...,
        nodes:int=..., plies:int=..., params:Inputs|None=..., model:Given|None=..., set:Named|None=...,
        participant:Given|None=..., where:Named|None=..., seed:int=..., threads:int|None=..., quiet:bool=...)->Result:
    """Show what a model sees and plays in one position"""

def example(*, seed:int=..., threads:int|None=..., quiet:bool=...)->DataFrame:
    """Write a small trial log to try planfit on; its moves are simulated, not human"""
