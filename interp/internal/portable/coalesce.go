package portable

import (
	"math/big"
	"slices"

	"github.com/eigenbook/eigenbook/interp/internal/form"
)

// Lowering copies a value at each join and at each turn of a loop. Two variables
// that are never needed at once with different values can share their room in
// the frame, and the copy between them then costs nothing.

// sharing says which variables of a function share their room.
type sharing struct {
	fn *form.Func
	// leader holds, for each variable, the one whose room it has.
	leader []int
	// bit numbers the variables that may share. The sets below hold those.
	bit       map[form.Var]int
	liveInto  []*big.Int // by block
	conflicts []*big.Int // by bit
}

// apart gives each variable room of its own.
func apart(fn *form.Func) *sharing {
	s := &sharing{fn: fn, bit: map[form.Var]int{}}
	for i := range fn.Vars {
		s.leader = append(s.leader, i)
	}
	return s
}

func share(fn *form.Func) *sharing {
	s := apart(fn)
	for range fn.Blocks {
		s.liveInto = append(s.liveInto, new(big.Int))
	}
	copies := s.findCopies()
	for changed := len(copies) > 0; changed; {
		changed = false
		for i, block := range slices.Backward(fn.Blocks) {
			live := s.liveBefore(block.Body, new(big.Int))
			changed = changed || live.Cmp(s.liveInto[i]) != 0
			s.liveInto[i] = live
		}
	}
	for _, pair := range slices.Backward(copies) { // the copies within a loop follow those that begin it
		s.merge(pair[0], pair[1])
	}
	return s
}

// findCopies lists the copies between variables that are written only as a whole, and not by a caller.
func (s *sharing) findCopies() (copies [][2]form.Var) {
	fixed := partlyWritten(s.fn)
	for _, v := range s.fn.Vars[s.fn.Results : s.fn.Results+s.fn.Params] {
		fixed[v] = true
	}
	if defers := s.fn.Defers; defers != nil { // these are needed after any statement
		fixed[defers.Stack] = true
		for _, stmt := range defers.Recovered {
			for _, v := range variablesOf(stmt.Operands()) {
				fixed[v] = true
			}
		}
	}
	const most = 1024 // which keeps the time linear
	for stmt := range s.fn.Statements() {
		if to, from, ok := asCopy(stmt); ok && !fixed[to] && !fixed[from] && len(s.bit) < most {
			copies = append(copies, [2]form.Var{to, from})
			for _, v := range []form.Var{to, from} {
				if _, known := s.bit[v]; !known {
					s.bit[v], s.conflicts = len(s.bit), append(s.conflicts, new(big.Int))
				}
			}
		}
	}
	return copies
}

func asCopy(stmt form.Stmt) (to, from form.Var, ok bool) {
	if assign, isAssign := stmt.(*form.Assign); isAssign {
		if to, ok = assign.To.(form.Var); ok {
			from, ok = assign.From.(form.Var)
		}
	}
	return to, from, ok
}

// liveBefore returns the variables that some statements, or what follows them, may read. It notes the conflicts.
func (s *sharing) liveBefore(list []form.Stmt, after *big.Int) *big.Int {
	live := new(big.Int).Set(after)
	for _, stmt := range slices.Backward(list) {
		read := stmt.Operands()
		switch stmt := stmt.(type) {
		case *form.Goto:
			live.Set(s.liveInto[stmt.To.Index])
		case *form.Return:
			s.mark(live.SetInt64(0), 1, s.fn.Vars[:s.fn.Results]...)
		case *form.Unreachable:
			live.SetInt64(0)
		case *form.If:
			live = live.Or(s.liveBefore(stmt.Then, live), s.liveBefore(stmt.Else, live))
		case *form.Assign:
			if to, ok := stmt.To.(form.Var); ok {
				if from, ok := stmt.From.(form.Var); ok {
					s.mark(live, 0, from) // the two are equal
				}
				s.write(live, to)
				read = read[:1]
			}
		default: // which may write a result before it has read every operand
			results := resultsOf(stmt)
			s.mark(live, 1, append(variablesOf(read), results...)...)
			s.write(live, results...)
		}
		s.mark(live, 1, variablesOf(read)...)
	}
	return live
}

func (s *sharing) mark(set *big.Int, value uint, vars ...form.Var) {
	for _, v := range vars {
		if i, ok := s.bit[v]; ok {
			set.SetBit(set, i, value)
		}
	}
}

func (s *sharing) write(live *big.Int, vars ...form.Var) {
	for _, v := range vars {
		if i, ok := s.bit[v]; ok {
			s.conflicts[i].Or(s.conflicts[i], live)
		}
	}
	s.mark(live, 0, vars...)
}

func (s *sharing) merge(x, y form.Var) {
	// The lower leads, since a result's room is given.
	leader, other := min(s.leader[x.Index], s.leader[y.Index]), max(s.leader[x.Index], s.leader[y.Index])
	if leader == other || other < s.fn.Results {
		return
	}
	var first, second []form.Var
	for v := range s.bit {
		switch s.leader[v.Index] {
		case leader:
			first = append(first, v)
		case other:
			second = append(second, v)
		}
	}
	for _, a := range first {
		for _, b := range second {
			if i, j := s.bit[a], s.bit[b]; s.conflicts[i].Bit(j)|s.conflicts[j].Bit(i) != 0 {
				return
			}
		}
	}
	for _, v := range second {
		s.leader[v.Index] = leader
	}
}

// isNeeded reports whether a variable's value may matter at the start of a block.
func (s *sharing) isNeeded(v form.Var, block *form.Block) bool {
	i, mayShare := s.bit[v]
	return !mayShare || s.liveInto[block.Index].Bit(i) != 0
}

func resultsOf(stmt form.Stmt) []form.Var {
	switch stmt := stmt.(type) {
	case *form.Call:
		return stmt.Results
	case *form.Close:
		return []form.Var{stmt.To}
	case *form.MapLoad:
		if stmt.OK != nil {
			return []form.Var{stmt.Elem, *stmt.OK}
		}
		return []form.Var{stmt.Elem}
	}
	return nil
}

func variablesOf(list []form.Expr) (vars []form.Var) {
	for _, e := range list {
		if v, ok := e.(form.Var); ok {
			vars = append(vars, v)
		}
		vars = append(vars, variablesOf(e.Operands())...)
	}
	return vars
}

// partlyWritten returns the variables of which a function assigns a part, or takes the address.
func partlyWritten(fn *form.Func) map[form.Var]bool {
	vars := map[form.Var]bool{}
	for stmt := range fn.Statements() {
		if assign, ok := stmt.(*form.Assign); ok && form.Container(assign.To) != nil {
			vars[rootOf(assign.To)] = true
		}
		for e := range form.Expressions(stmt) {
			if e, ok := e.(*form.AddressOf); ok {
				vars[rootOf(e.Place)] = true
			}
		}
	}
	return vars
}

// rootOf returns the variable of which a place is a part, or else zero.
func rootOf(place form.Expr) form.Var {
	if container := form.Container(place); container != nil {
		return rootOf(container)
	}
	v, _ := place.(form.Var)
	return v
}
