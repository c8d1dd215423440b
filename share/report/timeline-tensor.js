// timeline-tensor.js - finds the operator that allocated a tensor.
