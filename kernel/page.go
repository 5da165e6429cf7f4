package kernel

import (
	"crypto/sha256"
	"encoding/json"

	"github.com/eigenbook/eigenbook/kernel/internal/widget"
)

// origin is where in a notebook an execute request comes from.
type origin struct {
	// cell is the editor's id for the cell. A program sends none, and then the
	// same code counts as the same cell.
	cell string
	// tab is the editor's session, which is new after a reload.
	tab     string
	deleted []string // the cells that the editor has deleted since its last request
}

func originOf(m *message) origin {
	var metadata struct {
		CellID       string
		DeletedCells []string
	}
	if json.Unmarshal(m.metadata, &metadata) == nil && metadata.CellID != "" {
		return origin{metadata.CellID, m.session, metadata.DeletedCells}
	}
	var content struct{ Code string }
	_ = json.Unmarshal(m.content, &content) // execute reports malformed content
	sum := sha256.Sum256([]byte(content.Code))
	return origin{cell: string(sum[:])}
}

// page follows which outputs the clients still have. Only the running cell uses it.
type page struct {
	stage    *widget.Stage
	displays map[string]*display // by id
	ids      map[string][]string // by cell
}

// display is an output that can be updated.
type display struct {
	origin
	view *widget.View // nil until it has shown a scene
}

func newPage(stage *widget.Stage) *page {
	return &page{stage, map[string]*display{}, map[string][]string{}}
}

func (p *page) add(id string, from origin) *display {
	p.displays[id], p.ids[from.cell] = &display{origin: from}, append(p.ids[from.cell], id)
	return p.displays[id]
}

// find returns the output that an update from a request would reach, or nil. A
// page that has been reloaded keeps its outputs, but not their ids.
func (p *page) find(id string, from origin) *display {
	if d := p.displays[id]; d != nil && d.tab == from.tab {
		return d
	}
	return nil
}

// clear forgets the outputs of a cell, and closes its widgets.
func (p *page) clear(cell string) {
	for _, id := range p.ids[cell] {
		if d := p.displays[id]; d != nil && d.cell == cell {
			delete(p.displays, id)
		}
	}
	delete(p.ids, cell)
	p.stage.Close(cell)
}
