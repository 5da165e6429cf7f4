package graph

import "context"

// search holds one worker's scratch space for the single-source algorithms.
// Each starts from distances that are 0 at the source and +Inf elsewhere.
type search struct {
	*Graph
	heap        []reached
	queue, next []int32
	queued      []bool
}

// reached is a vertex and the length of some path to it.
type reached struct {
	distance float64
	vertex   int32
}

func (s *search) dijkstra(_ context.Context, source int32, distance []float64) {
	s.push(reached{0, source})
	for len(s.heap) > 0 {
		r := s.pop()
		if r.distance > distance[r.vertex] {
			continue // a shorter path has overtaken this one
		}
		to, length := s.Row(int(r.vertex))
		for e, u := range to {
			if d := r.distance + length[e]; d < distance[u] {
				distance[u] = d
				s.push(reached{d, u})
			}
		}
	}
}

func (s *search) bellmanFord(ctx context.Context, _ int32, distance []float64) {
	for changed := true; changed && ctx.Err() == nil; {
		changed = false
		for v := range distance {
			to, length := s.Row(v)
			for e, u := range to {
				if d := distance[v] + length[e]; d < distance[u] {
					distance[u], changed = d, true
				}
			}
		}
	}
}

func (s *search) spfa(ctx context.Context, source int32, distance []float64) {
	s.queue = append(s.queue[:0], source)
	for len(s.queue) > 0 && ctx.Err() == nil {
		for _, v := range s.queue {
			s.queued[v] = false
			to, length := s.Row(int(v))
			for e, u := range to {
				if d := distance[v] + length[e]; d < distance[u] {
					distance[u] = d
					if !s.queued[u] {
						s.queued[u] = true
						s.next = append(s.next, u)
					}
				}
			}
		}
		s.queue, s.next = s.next, s.queue[:0]
	}
}

// push and pop keep a binary heap; container/heap would allocate for each entry.
func (s *search) push(r reached) {
	s.heap = append(s.heap, r)
	i := len(s.heap) - 1
	for ; i > 0 && s.heap[(i-1)/2].distance > r.distance; i = (i - 1) / 2 {
		s.heap[i] = s.heap[(i-1)/2]
	}
	s.heap[i] = r
}

func (s *search) pop() reached {
	heap, n := s.heap, len(s.heap)-1
	nearest, last := heap[0], heap[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		if heap[child+1].distance < heap[child].distance {
			child++
		}
		if heap[child].distance >= last.distance {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i] = last
	s.heap = heap[:n]
	return nearest
}
