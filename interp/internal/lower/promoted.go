package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/eigenbook/eigenbook/interp/internal/abi"
	"github.com/eigenbook/eigenbook/interp/internal/check"
	"github.com/eigenbook/eigenbook/interp/internal/rt"
)

// promotion is the way through embedded fields to a method. go/ssa writes that
// way into the caller, so a closure cannot follow when a nearer method appears.
type promotion struct {
	*types.Selection
	lost bool // read by lowered code
}

func fieldsTo(index []int) []int { return index[:max(0, len(index)-1)] }

// guardPromotion makes a call or a method value fail once its method has been hidden, if no later cell will check it again.
func (b *builder) guardPromotion(pos token.Pos) {
	if b.cell == nil || b.cell.Promoted[pos] == nil {
		return
	}
	sel := b.cell.Promoted[pos]
	key := fmt.Sprint(b.scope.Key(sel.Recv()), sel.Obj().Name(), fieldsTo(sel.Index()))
	if b.history.promotions[key] == nil {
		b.history.promotions[key] = &promotion{Selection: sel}
	}
	machine, message := b.machine, check.Replaced(check.MethodTitle(sel.Recv(), sel.Obj().Name()))
	b.when(b.flag("lost "+key, &b.history.promotions[key].lost), func() {
		b.runtime("Hidden "+key, func() { machine.Fail(rt.Broken, message) })
	})
}

func (p *Program) refreshPromotions(names map[int]*types.TypeName) {
	for _, old := range p.history.promotions {
		if p.scope.TakesMethodsFrom(old.Recv(), names) {
			method, index, _ := types.LookupFieldOrMethod(p.scope.Newest(old.Recv()), true, old.Obj().Pkg(), old.Obj().Name())
			abi.Poke(&old.lost, method == nil || !slices.Equal(fieldsTo(index), fieldsTo(old.Index())))
		}
	}
}
