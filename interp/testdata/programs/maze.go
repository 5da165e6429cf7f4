package main

import (
	"bytes"
	"fmt"
	"image"
)

type dir struct{ dx, dy int }

var dirs = [...]dir{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}

func main() {
	grid := bytes.Fields([]byte("S.#. .##. ...E"))
	from := map[image.Point]*image.Point{{}: nil}
	var at image.Point

search:
	for queue := []image.Point{at}; len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		for _, d := range dirs {
			at = p.Add(image.Pt(d.dx, d.dy))
			if _, seen := from[at]; seen || !at.In(image.Rect(0, 0, 4, 3)) {
				continue
			}
			switch from[at] = &p; grid[at.Y][at.X] {
			case '#':
				continue
			case 'E':
				break search
			}
			queue = append(queue, at)
		}
	}

	for p := from[at]; p != nil; p = from[*p] {
		grid[p.Y][p.X] = '*'
	}
	fmt.Printf("%s %v\n", grid, at)
}
