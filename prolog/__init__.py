"""The Prolog reasoner. This file lets Python find the folder, in a wheel and in a checkout alike."""
