"""Run the steps of calls.txt, and print the best time of each step that is timed."""

import os
import time

n, q = job["rows"], job["fewRows"]
X, y, sales = X[:n], y[:n], job["sales"]
Q, qy = X[:q], y[:q]
file = lambda name: os.path.join(job["folder"], "peer-" + name)


def best(code):
    call, times = eval("lambda: " + code), []
    while len(times) < 3 and sum(times) < 10 * job["budget"] or sum(times) < job["budget"]:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


results = []
for step in job["steps"]:
    exec(step["Python"])
    if step["Peers"]:
        results.append(min(map(best, step["Peers"])))
print(json.dumps(results))
