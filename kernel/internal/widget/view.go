package widget

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/eigenbook/eigenbook/kernel/internal/comm"
	"github.com/eigenbook/eigenbook/kernel/internal/format"
	"github.com/eigenbook/eigenbook/kernel/lang"
)

const viewMIME = "application/vnd.jupyter.widget-view+json"

type viewReference struct {
	ID    string `json:"model_id"`
	Major int    `json:"version_major"`
	Minor int    `json:"version_minor"`
}

// View is one output of a cell: controls, if any, above other outputs and a figure.
type View struct {
	hub    *comm.Hub
	models []*model
	turns  turns

	// Each model is opened when it is first needed.
	box, log, image, canvas *model
	controls                []*model
	logged                  bool          // the log has outputs
	picture                 *lang.Content // nil if there is no figure
	scene                   *lang.Scene   // the latest that the canvas has had
	// canvasLoaded is set once a client has run the scene's script. Until then
	// the image stands in, since anywidget may not be installed.
	canvasLoaded bool
}

func (v *View) open(s state, receive func(*model, request) comm.Task) *model {
	m := openModel(v.hub, s, receive)
	v.models = append(v.models, m)
	return m
}

func (v *View) close() {
	v.turns.supersede()
	for _, m := range slices.Backward(v.models) {
		m.comm.Close()
	}
	v.models = nil
}

// Show makes a figure the view's content, and returns it with the view as one more form.
func (v *View) Show(figure lang.Bundle) lang.Bundle {
	v.setPicture(pictureIn(figure))
	return append(slices.Clip(figure), v.form())
}

func (v *View) form() lang.Content {
	return lang.Content{MIME: viewMIME, Data: format.JSON(viewReference{ID: v.box.comm.ID, Major: 2})}
}

// HasScene reports whether a bundle is a figure that can answer the mouse.
func HasScene(bundle lang.Bundle) bool {
	picture := pictureIn(bundle)
	return picture != nil && picture.Scene != nil
}

// pictureIn returns a bundle's richest form if that is a PNG.
func pictureIn(bundle lang.Bundle) *lang.Content {
	if last := len(bundle) - 1; last >= 0 && bundle[last].MIME == "image/png" {
		return &bundle[last]
	}
	return nil
}

func (v *View) setLog(outputs []state) {
	switch {
	case len(outputs) == 0 && !v.logged:
	case v.log == nil:
		v.log = v.open(outputModule.state("Output", state{"outputs": outputs}), nil)
	default:
		v.log.set(state{"outputs": append([]state{}, outputs...)})
	}
	v.logged = len(outputs) > 0
}

func (v *View) setPicture(picture *lang.Content) {
	if v.picture = picture; picture != nil && !v.showsCanvas() {
		// Unlike the log, an image changes without flickering.
		attributes := state{"value": picture.Data, "width": strconv.Itoa(picture.Width)}
		if v.image == nil {
			v.image = v.open(controlsModule.state("Image", attributes), nil)
		} else {
			v.image.set(attributes)
		}
	}
	if picture != nil && picture.Scene != nil {
		v.setScene(picture.Scene)
	}
	v.arrange()
}

func (v *View) showsCanvas() bool {
	return v.canvasLoaded && v.picture != nil && v.picture.Scene != nil
}

func (v *View) setScene(scene *lang.Scene) {
	arrays := state{}
	for name, array := range scene.Arrays {
		arrays[name] = array
	}
	attributes := state{"scene": state{"description": json.RawMessage(scene.Description), "arrays": arrays}}
	if v.scene != nil && v.scene.Rows == scene.Rows { // the same rows, laid out anew
		scene.Select(v.canvas.state["selected"].([]byte))
	} else {
		attributes["selected"] = scene.Selected
	}
	if v.scene = scene; v.canvas != nil {
		v.canvas.set(attributes)
		return
	}
	attributes["_esm"] = scene.Script
	v.canvas = v.open(anywidgetModule.state("Any", attributes), v.fromCanvas)
}

func (v *View) fromCanvas(canvas *model, r request) comm.Task {
	selected, selects := r.buffer("selected")
	return func(context.Context) {
		switch {
		case r.Method == "custom":
			v.canvasLoaded = true
			v.arrange()
		case selects && len(selected) == len(v.scene.Selected):
			v.scene.Select(selected)
			canvas.echo(state{"selected": selected})
		}
	}
}

// arrange puts in the box the parts that have something to show.
func (v *View) arrange() {
	children := []string{}
	for _, control := range v.controls {
		children = append(children, control.reference())
	}
	if v.logged {
		children = append(children, v.log.reference())
	}
	if v.showsCanvas() {
		children = append(children, v.canvas.reference())
	} else if v.picture != nil {
		children = append(children, v.image.reference())
	}
	if v.box == nil {
		v.box = v.open(controlsModule.state("VBox", state{"children": children}), nil)
	} else if !slices.Equal(children, v.box.state["children"].([]string)) {
		v.box.set(state{"children": children})
	}
}
