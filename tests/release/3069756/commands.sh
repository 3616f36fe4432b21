# What ../record.sh had this release run: its new commands, and the old ones that gained tables or columns.
log=inputs/log.csv
games=inputs/games.csv
players=(--params inputs/params.csv)
# Draws take room, so most posteriors have two free parameters.
few=(--effort quick --set prune_threshold=3 --set drop_rate=0.2 --set lapse_rate=0.05 --set passive_scale=1
    --set w_center=1 --set w_2conn=1 --set w_2unconn=0.5 --set w_4=8)
own=(--emulator runs/emulate)

# Records a run, and the first of its two shards as one that was cut half way.
run_and_half() { run "$@" && planfit "${@:2}" --shard 1/2 --out "unfinished/$1"; }

run_and_half fit fit $log --effort quick
run fit-extended fit $games --model extended --participant 2 --effort quick
run fit-population fit $log "${few[@]}" --prior population
run recover recover $log "${few[@]}" --people 3 --from-prior
run simulate-fit simulate inputs/board.csv --params runs/fit --samples 20000

emulate=(emulate --board 2x3 --k 3 --positions 256 --searches 8 --width 8 --epochs 2)
run emulate "${emulate[@]}"
# A shard leaves its checkpoints behind. Without its job, the folder is that of a run that was cut within one.
planfit "${emulate[@]}" --shard 1/1 --out unfinished/emulate
rm -r unfinished/emulate/jobs/train

crossval=(crossval inputs/small.csv --model main,chance --folds 2 --habits "${few[@]}" "${own[@]}")
run crossval "${crossval[@]}"
for shard in 1 2; do planfit "${crossval[@]}" --shard $shard/2 --out unfinished/shard-$shard; done
run_and_half ceiling ceiling inputs/small.csv --params runs/crossval --model main --epochs 1 "${own[@]}"

run_and_half effects effects $log --covariates inputs/groups.csv "${few[@]}" \
    --formula 'all ~ session + group + (1 | participant)'
# Of four chains, one is saved, one has a checkpoint, and two have not begun.
rm "$(find unfinished/effects/jobs/chains -type f | sort | tail -n 1)"
run_and_half power power --change drop_rate=0.1 --people 4 --moves 5 --positions inputs/small.csv --simulate 2 \
    --keep-moves "${own[@]}"
run design design --model extended --target drop_rate --positions 2 --candidates 40 --people 100
run design-choices design $log --model no-tree --target drop_rate --positions 2 --people 100 --choices

run ladder ladder "${players[@]}" --levels 2 --per-level 1 --games 2 --board 3x4 --k 3
run reliability reliability inputs/measures.csv --across session
run reliability-models reliability inputs/lesion-fits.csv --across model
run turing-clips turing clips $games --params inputs/typical.csv --clips 1
run turing-score turing score inputs/ratings.csv
run gaze gaze inputs/watched.csv --fixations inputs/tracker.csv --calibration inputs/presses.csv
run memory-stimuli memory stimuli $games --pieces 4..5 --each 2
run memory-score memory score inputs/clicks.csv --positions inputs/shown.csv

run simulate-choices simulate inputs/choices.csv "${players[@]}" --samples 20 --solve
run stats stats $games
run trend trend inputs/measures.csv --random-slopes
run trend-explain trend inputs/measures.csv --explain elo

run sandbox-generate sandbox generate --puzzles 1
boards=(--boards runs/sandbox-generate/boards.csv)
actions=(runs/sandbox-simulate/actions.csv "${boards[@]}" --outcomes runs/sandbox-simulate/participants.csv)
run sandbox-simulate sandbox simulate "${boards[@]}" --people 2 --placements 8 --lapse 0.1
run sandbox-fit sandbox fit "${actions[@]}" --folds 2 --resamples 100
run sandbox-stats sandbox stats "${actions[@]}" --resamples 100

run tiling-generate tiling generate --type single,multi --puzzles 3
puzzles=(--puzzles runs/tiling-generate/puzzles.csv)
run tiling-simulate tiling simulate "${puzzles[@]}" --runs 2 --log
run tiling-compare tiling compare runs/tiling-simulate/log.csv "${puzzles[@]}" --runs 2

print blocks.csv convert $games --blocks 1
print actions.csv convert runs/sandbox-simulate/actions.csv --to actions

# To save room, a job that the finished run has too is left empty. The tests put it back.
for job in unfinished/*/jobs/*/*.job; do
    for finished in runs/*/"${job#unfinished/*/}"; do
        if cmp -s "$job" "$finished"; then : > "$job"; fi
    done
done
