package main

import (
	"container/heap"
	"fmt"
)

type item struct {
	node string
	cost int
}

type queue []*item

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].cost < q[j].cost }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(x any)        { *q = append(*q, x.(*item)) }
func (q *queue) Pop() (x any)      { x, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]; return }
func main() {
	roads := map[string]map[string]int{"a": {"b": 7, "c": 2}, "c": {"b": 3, "d": 9}, "b": {"d": 1}}
	q, dist := &queue{{"a", 0}}, map[string]int{}

	for q.Len() > 0 {
		it := heap.Pop(q).(*item)
		if _, seen := dist[it.node]; seen {
			continue
		}
		dist[it.node] = it.cost
		for to, w := range roads[it.node] {
			heap.Push(q, &item{to, it.cost + w})
		}
	}

	fmt.Printf("%v %#v\n", dist, q)
}
