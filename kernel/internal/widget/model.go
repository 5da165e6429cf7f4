package widget

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/eigenbook/eigenbook/kernel/internal/comm"
)

const (
	modelTarget     = "jupyter.widget"
	protocolVersion = "2.1.0"
)

// state holds a model's attributes. A []byte in it travels as a binary buffer.
type state map[string]any

// module is a package of models in the front end.
type module struct{ name, version string }

var (
	baseModule     = module{"@jupyter-widgets/base", "2.0.0"}
	controlsModule = module{"@jupyter-widgets/controls", "2.0.0"}
	outputModule   = module{"@jupyter-widgets/output", "1.0.0"}
	// A range, because the front end's version is not known here.
	anywidgetModule = module{"anywidget", "*"}
)

// state adds to attributes the names of one of the module's classes.
func (m module) state(class string, attributes state) state {
	s := state{
		"_model_module": m.name, "_model_module_version": m.version, "_model_name": class + "Model",
		"_view_module": m.name, "_view_module_version": m.version, "_view_name": class + "View",
	}
	maps.Copy(s, attributes)
	return s
}

// binary gathers the buffers of a message, and where each belongs in its state.
type binary struct {
	paths   [][]string
	buffers [][]byte
}

func newBinary() *binary { return &binary{paths: [][]string{}} }

// take returns s without its buffers.
func (b *binary) take(s state, path ...string) state {
	plain := state{}
	for _, key := range slices.Sorted(maps.Keys(s)) {
		switch value := s[key].(type) {
		case []byte:
			b.paths, b.buffers = append(b.paths, slices.Concat(path, []string{key})), append(b.buffers, value)
		case state:
			plain[key] = b.take(value, slices.Concat(path, []string{key})...)
		default:
			plain[key] = value
		}
	}
	return plain
}

type stateMessage struct {
	Method string     `json:"method,omitempty"`
	State  state      `json:"state"`
	Paths  [][]string `json:"buffer_paths"`
}

func encode(method string, s state) (stateMessage, [][]byte) {
	b := newBinary()
	plain := b.take(s)
	return stateMessage{method, plain, b.paths}, b.buffers
}

// request is a client's message to a model.
type request struct {
	Method  string                     `json:"method"`
	State   map[string]json.RawMessage `json:"state"`
	Paths   [][]string                 `json:"buffer_paths"`
	buffers [][]byte
}

// buffer returns the new value of a binary attribute.
func (r request) buffer(attribute string) (value []byte, found bool) {
	i := slices.IndexFunc(r.Paths, func(path []string) bool { return slices.Equal(path, []string{attribute}) })
	if r.Method != "update" || i < 0 || i >= len(r.buffers) {
		return nil, false
	}
	return r.buffers[i], true
}

// model is an object whose state the kernel and its clients share.
type model struct {
	comm  *comm.Comm
	state state
}

// openModel passes to receive, which may be nil, all messages but requests for the state.
func openModel(hub *comm.Hub, s state, receive func(*model, request) comm.Task) *model {
	m := &model{state: s}
	data, buffers := encode("", s)
	m.comm = hub.Open(modelTarget, map[string]string{"version": protocolVersion}, data, buffers, func(msg comm.Message) comm.Task {
		r := request{buffers: msg.Buffers}
		switch {
		case json.Unmarshal(msg.Data, &r) != nil:
		case r.Method == "request_state":
			return func(context.Context) { m.set(m.state) }
		case receive != nil:
			return receive(m, r)
		}
		return nil
	})
	return m
}

// set changes attributes.
func (m *model) set(changes state) { m.send("update", changes) }

// echo records a client's change, and tells the other clients.
func (m *model) echo(changes state) { m.send("echo_update", changes) }

func (m *model) send(method string, changes state) {
	maps.Copy(m.state, changes)
	m.comm.Send(encode(method, changes))
}

// reference is how one model's state names another.
func reference(id string) string { return "IPY_MODEL_" + id }

func (m *model) reference() string { return reference(m.comm.ID) }
