package plane

const (
	// AddressVariable holds the pod's address. No flag of ours uses it, but users' extraArgs do.
	AddressVariable = "POD_IP"
	// noPriorityClass, as a priorityClassName, turns the default off.
	noPriorityClass = "none"
)

// PriorityClass is the class of the program's pods. It is empty for none.
func (program *Program) PriorityClass() string {
	if program.PriorityClassName == noPriorityClass {
		return ""
	}
	return program.PriorityClassName
}
