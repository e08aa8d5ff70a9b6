default { timer() {} }
