"""Time one peer, by the same rule as bestTime in job.go."""

import time


def prepare(X, y):
    names = {"np": np, "X": X, "y": y}
    exec(job["setup"], names)
    timed = compile(job["timed"], "<timed>", "eval")
    return lambda: eval(timed, names)


if job["warmRows"]:
    prepare(X[: job["warmRows"]], y[: job["warmRows"]])()
call = prepare(X, y)
if not job["warmRows"]:
    call()

times = []
while sum(times) < job["budget"] or len(times) < 3 and sum(times) < job["tooLong"]:
    Z = None  # frees the last result, which would count towards the peak
    start = time.perf_counter()
    Z = call()
    times.append(time.perf_counter() - start)

if job["judged"]:
    np.save(job["stem"] + ".npy", np.asarray(Z))
with open(job["stem"] + ".json", "w") as file:
    json.dump({"Seconds": min(times)}, file)
