package main

import (
	"container/list"
	"fmt"
	"sync"
)

type entry[K comparable, V any] struct {
	key   K
	value V
}

type Cache[K comparable, V any] struct {
	sync.Mutex
	list.List
	index map[K]*list.Element
	limit int
}

func (c *Cache[K, V]) Get(k K, load func(K) V) V {
	c.Lock()
	defer c.Unlock()
	if e, ok := c.index[k]; ok {
		c.MoveToFront(e)
		return e.Value.(entry[K, V]).value
	}
	v := load(k)
	c.index[k] = c.PushFront(entry[K, V]{k, v})
	if c.Len() > c.limit {
		delete(c.index, c.Remove(c.Back()).(entry[K, V]).key)
	}
	return v
}

type cell struct {
	row int
	col string
}

func main() {
	c := &Cache[cell, float32]{index: map[cell]*list.Element{}, limit: 2}

	for _, r := range []int{1, 2, 1, 3, 2} {
		fmt.Println(c.Get(cell{r, "x"}, func(k cell) float32 { fmt.Print("miss "); return 1 / float32(k.row) }))
	}

	fmt.Printf("%#v\n", c.Front().Value)
}
