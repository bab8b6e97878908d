// EXEMPT("family/kernel", CHECK_...), each with its reason.
