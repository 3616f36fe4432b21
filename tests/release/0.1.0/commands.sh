# What ../record.sh had this release run.
log=inputs/log.csv
cheap=(--model no-tree --effort quick)
shallow=(--effort quick --set stop_prob=0.3)
players=(--params inputs/params.csv)
run fit fit $log "${shallow[@]}"
run fit-mcs fit $log "${cheap[@]}" --optimizer mcs --evaluations 30 --prior none --by none --seed 2
run fit-population fit $log "${cheap[@]}" --prior population
run fit-model-file fit $log "${shallow[@]}" --model inputs/own.model --by none --set w_corner=4
run fit-convnet fit inputs/small.csv --model convnet --by none
run crossval crossval $log --model no-tree,chance --effort quick --folds 2
run recover recover $log "${cheap[@]}" --people 3
run recover-models recover $log --model no-tree,chance --effort quick --people 3
run loglik loglik $log --params runs/crossval --model no-tree --repeats 2000
run simulate simulate $log "${players[@]}" --samples 5 --fixations inputs/fixations.csv --gaze-depths 2
run simulate-choices simulate inputs/choices.csv "${players[@]}" --samples 20 --solve
run simulate-ratings simulate inputs/ratings.csv "${players[@]}" --samples 20
run simulate-params simulate inputs/board.csv "${players[@]}" --samples 20000
run simulate-fit simulate inputs/board.csv --params runs/fit --samples 20000
run simulate-model-file simulate inputs/board.csv --params runs/fit-model-file --samples 20000
run simulate-moved simulate inputs/board.csv --params runs/fit-model-file/params.csv \
    --model runs/fit-model-file/models/own.model --samples 20000
run simulate-convnet simulate inputs/small.csv --params runs/fit-convnet
run stats stats $log "${players[@]}" --samples 5 --against runs/fit
run selfplay selfplay "${players[@]}" --round-robin --games 4 --board 3x4 --k 3
run metrics metrics "${players[@]}" --effort quick --probes inputs/late.csv
run solve solve inputs/late.csv --nodes 1000
run solve-count solve --count-positions 3x4 --k 3 --samples 100
run elo elo runs/selfplay/trials.csv
run trend trend inputs/measures.csv --random-slopes
run trend-categorical trend inputs/measures.csv --categorical
run trend-explain trend inputs/measures.csv --explain elo

run sandbox-generate sandbox generate --puzzles 1
boards=(--boards runs/sandbox-generate/boards.csv)
actions=(runs/sandbox-simulate/actions.csv "${boards[@]}")
run sandbox-simulate sandbox simulate "${boards[@]}" --people 2 --placements 8 --lapse 0.1
run sandbox-fit sandbox fit "${actions[@]}" --folds 2 --resamples 100
run sandbox-stats sandbox stats "${actions[@]}" --outcomes runs/sandbox-simulate/participants.csv --resamples 100
run sandbox-search sandbox search "${boards[@]}" --shutter 0,1 --noise 0,1 --runs 10
run sandbox-train sandbox train --board 3x3 --k 3 --games 20 --simulations 20 --test-games 2
run sandbox-match sandbox match --weights runs/sandbox-train --simulations 0 --opponent-simulations 3 --games 200

run tiling-generate tiling generate --type single,multi --puzzles 3
puzzles=(--puzzles runs/tiling-generate/puzzles.csv)
run tiling-count tiling count "${puzzles[@]}"
run tiling-train tiling train --episodes 100 --puzzles 5 --validation 2
run tiling-simulate tiling simulate "${puzzles[@]}" --runs 2 --log
run tiling-network tiling simulate "${puzzles[@]}" --weights runs/tiling-train --agent network --lapse 0 --runs 1
run tiling-compare tiling compare runs/tiling-simulate/log.csv "${puzzles[@]}" --runs 2
run tiling-fit tiling fit runs/tiling-simulate/log.csv "${puzzles[@]}"

print trials.csv convert $log
print lab.tsv convert $log --to lab
print from-lab.csv convert printed/lab.tsv --column-six participant
print params.csv convert runs/fit --to params
for count in 10 58; do
    print params-$count.tsv convert runs/fit --to params-$count
    print from-$count.csv convert printed/params-$count.tsv --key participant=1..2
done
print exported.csv sandbox export "${actions[@]}" --folds 2

for shard in 1 2; do
    planfit crossval $log --model no-tree,chance --effort quick --folds 2 --shard $shard/2 --out unfinished/shard-$shard
done
# A shard leaves its checkpoint behind. Without the job, the folder is that of a training that was cut.
planfit fit inputs/small.csv --model convnet --by none --shard 1/1 --pooled-only --out unfinished/checkpoint
rm -r unfinished/checkpoint/jobs
