"""Small networks over a flat weight vector. One forward pass serves scoring, population fitness and autograd."""
