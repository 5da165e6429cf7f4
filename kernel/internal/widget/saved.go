package widget

import (
	"encoding/json"
	"os"
)

// addStandIns adds a model for each widget that an earlier kernel left in the
// notebook's file, which shows the plain form that was saved with it. JupyterLab
// would show only "model not found".
func addStandIns(states map[string]state, path string) {
	var notebook struct {
		Cells []struct {
			Outputs []struct {
				Data     map[string]json.RawMessage
				Metadata json.RawMessage
			}
		}
	}
	file, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(file, &notebook) != nil {
		return // a console, or a notebook that has moved
	}
	for _, cell := range notebook.Cells {
		for _, out := range cell.Outputs {
			var view viewReference
			if json.Unmarshal(out.Data[viewMIME], &view) != nil || view.ID == "" || states[view.ID] != nil {
				continue
			}
			delete(out.Data, viewMIME)
			// In a box, because a page that outlived the kernel still has one by that id.
			inner := view.ID + "-saved"
			states[view.ID] = controlsModule.state("VBox", state{"children": []string{reference(inner)}})
			states[inner] = outputModule.state("Output", state{"outputs": []state{
				{"output_type": "display_data", "data": out.Data, "metadata": out.Metadata},
			}})
		}
	}
}
