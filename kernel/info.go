package kernel

import "github.com/eigenbook/eigenbook/kernel/internal/format"

type kernelInfoReply struct {
	status
	Protocol       string          `json:"protocol_version"`
	Implementation string          `json:"implementation"`
	Version        string          `json:"implementation_version"`
	Language       format.Language `json:"language_info"`
	Banner         string          `json:"banner"`
	Debugger       bool            `json:"debugger"`
	HelpLinks      []helpLink      `json:"help_links"`
	Features       [0]string       `json:"supported_features"`
}

type helpLink struct {
	Text string `json:"text"`
	URL  string `json:"url"`
}

func (k *Kernel) kernelInfo(*request, struct{}) kernelInfoReply {
	return kernelInfoReply{
		status:         succeeded,
		Protocol:       protocolVersion,
		Implementation: "eigenbook",
		Version:        k.version,
		Language:       format.Go,
		Banner:         "eigenbook " + k.version + ", Go " + format.Go.Version + ". Type %help for help.\n",
		HelpLinks:      []helpLink{{"A Tour of Go", "https://go.dev/tour/"}, {"Gonum", "https://pkg.go.dev/gonum.org/v1/gonum"}},
	}
}

func (k *Kernel) acknowledgeInterrupt(*request, struct{}) status { return succeeded }

type shutdown struct {
	Restart bool `json:"restart"`
}

type shutdownReply struct {
	status
	shutdown
}

func (k *Kernel) acknowledgeShutdown(r *request, asked shutdown) shutdownReply {
	reply := shutdownReply{succeeded, asked}
	k.publish(r, "shutdown_reply", reply) // tells the other clients
	return reply
}
