"""RiskDial's engine. It knows nothing of Streamlit."""
