package plane

import (
	"math"
	"slices"
	"time"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/record"
)

const (
	// ShutdownDelayFlag keeps kube-apiserver listening after it has been told to stop.
	ShutdownDelayFlag = "shutdown-delay-duration"

	// leavingTime is how long a stopping server goes on listening, so that every node drops it from its Service first.
	// Five seconds are mostly enough, but a busy cluster has taken longer.
	leavingTime = 10 * time.Second
	// requestTime is how long the servers wait for open requests and watches, unless a flag says otherwise.
	requestTime = time.Minute
	// exitTime is for what a server does after its last request.
	exitTime = 10 * time.Second
)

// Shutdown is how a program's pod stops without dropping a request.
type Shutdown struct {
	// Pause comes before the signal, for a server that has no flag to delay its own stop.
	Pause time.Duration
	// Listening is how long the pod goes on taking requests.
	Listening time.Duration
	// Grace is how long the pod may take in all. Zero leaves Kubernetes' default.
	Grace time.Duration
}

// Shutdown is empty for a program that serves nothing, and for etcd, whose clients wait and dial again.
func (program *Program) Shutdown() Shutdown {
	serves := slices.ContainsFunc(program.Ports, func(port Port) bool { return port.Service != 0 })
	if !serves || program.Component == v1alpha1.ComponentEtcd {
		return Shutdown{}
	}
	var stop Shutdown
	if program.Component != v1alpha1.ComponentAPIServer {
		stop.Pause = leavingTime
	}
	stop.Listening = stop.Pause + program.duration(ShutdownDelayFlag, 0)
	stop.Grace = stop.Listening + program.duration("request-timeout", requestTime) +
		program.duration("shutdown-watch-termination-grace-period", 0) + exitTime
	return stop
}

// duration reads a flag. It gives usual if the flag is absent, or if only the running pod can know its value.
func (program *Program) duration(flag string, usual time.Duration) time.Duration {
	text, set := program.Flags.Get(flag)
	if !set {
		return usual
	}
	value, err := time.ParseDuration(record.Expand(text, program.Env))
	if err != nil || value <= 0 {
		return usual
	}
	const longest = math.MaxInt64 / 4 // so that a sum cannot overflow
	return min(value, longest)
}
