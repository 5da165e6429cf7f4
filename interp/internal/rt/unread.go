package rt

import (
	"maps"
	"slices"
)

// The statements of a cell run on one goroutine, so these need no lock.

// FailWith ends the running cell with an error that nothing looks at.
func (m *Machine) FailWith(err error) { m.Fail(Errored, err.Error()) }

// Assigned notes that a call's error is going to a variable that may or may not
// be read. It fails the cell if the variable's last error has not been.
func (m *Machine) Assigned(variable int, err error) {
	g := m.current()
	if missed := g.cell.unread[variable]; missed != nil {
		g.end(missed)
	}
	if err != nil {
		g.cell.unread[variable] = &Failure{Kind: Errored, Message: err.Error(), Trace: g.trace()}
	}
}

// Read notes that such a variable is being read, and returns its value.
func (m *Machine) Read(variable int, err error) error {
	delete(m.current().cell.unread, variable)
	return err
}

// firstUnread returns an error that was still unread when the cell ended, or nil.
func (c *cell) firstUnread() *Failure {
	if len(c.unread) == 0 {
		return nil
	}
	return c.unread[slices.Min(slices.Collect(maps.Keys(c.unread)))]
}
