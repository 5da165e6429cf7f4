// Package widget shows scenes and panels through Jupyter's widget protocol,
// with the models of ipywidgets 8 and anywidget.
//
// Models change only on the kernel's shell goroutine, or on behalf of the cell
// that it is running. What may happen at any time says so.
package widget

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/eigenbook/eigenbook/kernel/internal/comm"
)

// controlTarget is where a page that has just loaded asks for all the models.
const controlTarget = "jupyter.widget.control"

// Stage holds a kernel's widgets.
type Stage struct {
	hub      *comm.Hub
	notebook string

	mu    sync.Mutex
	views map[string][]*View // by cell
}

// NewStage serves widgets on hub. notebook is the file that clients have open,
// or empty.
func NewStage(hub *comm.Hub, notebook string) *Stage {
	s := &Stage{hub: hub, notebook: notebook, views: map[string][]*View{}}
	hub.Accept(controlTarget, func(c *comm.Comm) comm.Handler {
		return func(msg comm.Message) comm.Task {
			var r request
			if json.Unmarshal(msg.Data, &r) != nil || r.Method != "request_states" {
				return nil
			}
			return func(context.Context) { s.sendStates(c) }
		}
	})
	return s
}

// NewView returns an empty widget that lasts as long as a cell's output.
func (s *Stage) NewView(cell string) *View {
	v := &View{hub: s.hub}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.views[cell] = append(s.views[cell], v)
	return v
}

// Abandon stops the functions of a cell's panels. It may be called at any time.
func (s *Stage) Abandon(cell string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range s.views[cell] {
		v.turns.supersede()
	}
}

// Close closes a cell's widgets.
func (s *Stage) Close(cell string) {
	s.mu.Lock()
	views := s.views[cell]
	delete(s.views, cell)
	s.mu.Unlock()
	for _, v := range views {
		v.close()
	}
}

func (s *Stage) states() map[string]state {
	s.mu.Lock()
	defer s.mu.Unlock()
	states := map[string]state{}
	for _, views := range s.views {
		for _, v := range views {
			for _, m := range v.models {
				states[m.comm.ID] = m.state
			}
		}
	}
	return states
}

func (s *Stage) sendStates(to *comm.Comm) {
	states := s.states()
	addStandIns(states, s.notebook)
	b, all := newBinary(), map[string]state{}
	for id, attributes := range states {
		all[id] = state{
			"model_name": attributes["_model_name"], "model_module": attributes["_model_module"],
			"model_module_version": attributes["_model_module_version"], "state": b.take(attributes, id, "state"),
		}
	}
	to.Send(state{"method": "update_states", "states": all, "buffer_paths": b.paths}, b.buffers)
}
