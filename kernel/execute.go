package kernel

import (
	"maps"
	"slices"

	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

type executeRequest struct {
	Code         string            `json:"code"`
	Silent       bool              `json:"silent"`
	StoreHistory bool              `json:"store_history"`
	AllowStdin   bool              `json:"allow_stdin"`
	StopOnError  bool              `json:"stop_on_error"`
	Expressions  map[string]string `json:"user_expressions"`
}

type executeReply struct {
	status
	counted
	Payload     [0]struct{}           `json:"payload"`
	Expressions map[string]expression `json:"user_expressions"`
}

type counted struct {
	Count int `json:"execution_count"`
}

type expression struct {
	status
	*format.Rich
}

func (k *Kernel) execute(r *request) any {
	if r.aborted {
		return status{Status: "aborted"} // With a count, JupyterLab would show the cell as run.
	}
	reply := executeReply{status: succeeded, counted: counted{k.count}, Expressions: map[string]expression{}}
	cell := executeRequest{StoreHistory: true, StopOnError: true}
	if err := r.decode(&cell); err != nil {
		k.queue.finish(true, true)
		reply.status = failed(err)
		return reply
	}
	stored := cell.StoreHistory && !cell.Silent
	if stored {
		k.count++
		reply.Count = k.count
	}
	if !cell.Silent {
		k.publish(r, "execute_input", struct {
			Code string `json:"code"`
			counted
		}{cell.Code, reply.counted})
	}

	k.turnPage(r, cell)
	result, err := k.run(r, cell, k.count)
	if err == nil {
		for _, name := range slices.Sorted(maps.Keys(cell.Expressions)) {
			reply.Expressions[name] = k.evaluate(r, cell.Expressions[name])
		}
	}
	if stored {
		k.history.add(cell.Code, result)
	}
	k.queue.finish(err != nil, cell.StopOnError && !cell.Silent)

	if err != nil {
		reply.status = failed(err)
	}
	switch {
	case cell.Silent:
	case err != nil:
		k.publish(r, "error", reply.Failure)
	case len(result) > 0:
		k.publish(r, "execute_result", struct {
			format.Rich
			counted
		}{k.page.rich(result, &display{origin: r.origin}), reply.counted})
	}
	return reply
}

// turnPage drops what the client has removed to make way for a cell's new output.
func (k *Kernel) turnPage(r *request, cell executeRequest) {
	// A program such as nbconvert stores the widgets that answer its request, and
	// then exports those, which need the network, in place of their pictures.
	if k.commParent.Store(nil); cell.AllowStdin {
		k.commParent.Store(r)
	}
	if !cell.Silent {
		for _, gone := range append(r.origin.deleted, r.origin.cell) {
			k.page.clear(gone)
		}
	}
}

// run executes code, and returns once all its output has been published.
func (k *Kernel) run(r *request, cell executeRequest, count int) (result lang.Bundle, err error) {
	out := newOutput(k, r, cell)
	defer out.close()
	gate := newFloodgate(out, r.origin)
	if fault := contain(func() {
		defer gate.close()
		var frontend lang.Frontend = gate
		if cell.Silent {
			frontend = out
		}
		result, err = k.interpreter.Execute(r.ctx, lang.Cell{Code: cell.Code, Count: count, Silent: cell.Silent, Panels: true}, frontend)
		if err == nil {
			err = out.startPanels()
		}
	}); fault != nil {
		return nil, fault
	}
	return result, err
}

// evaluate answers one of a request's user expressions.
func (k *Kernel) evaluate(r *request, code string) expression {
	result, err := k.run(r, executeRequest{Code: code, Silent: true}, 0)
	if err != nil {
		return expression{status: failed(err)}
	}
	rich := format.NewRich(result)
	return expression{succeeded, &rich}
}
